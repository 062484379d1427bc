"""The checks behind `whatloads check`, the report and the Findings tab.

`audit` runs them: `probe_scenarios` loads every file of an agent, `collect` gathers the problems, `relevance` drops
or softens those that do not concern the team, and `merge` turns the rest into findings. Each check that is shared by
all agents has a module that is named for it.
"""
