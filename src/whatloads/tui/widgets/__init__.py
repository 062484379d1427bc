"""These widgets know nothing about agents. They draw only their visible lines, so long contents stay fast."""
