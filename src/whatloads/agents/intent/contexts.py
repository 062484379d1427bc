"""Intent has two kinds of chat, which it calls contexts. They load files in the same way, from different places."""

from dataclasses import dataclass

from whatloads.agents import intent
from whatloads.engine.sources import FileKind, Profile


@dataclass(frozen=True, slots=True, eq=False)
class IntentContext:
    profile: Profile
    name: str
    root_name: str
    """What Intent calls the folder from which this context's sources count."""
    built_in_agents: tuple[str, ...]
    """The first is the default."""

    @property
    def main_files(self) -> list[str]:
        """The instruction files that have a fixed name, as paths from the root."""
        return [source.pattern for source in self.profile.sources_of(FileKind.INSTRUCTIONS)]


MODELING = IntentContext(intent.MODELING, "modeling", "solution folder", built_in_agents=("agent", "ask", "plan"))
CODING = IntentContext(intent.CODING, "coding", "output folder", built_in_agents=("coding",))
