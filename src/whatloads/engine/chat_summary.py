"""The part that stands for the summary which a compaction leaves in place of the conversation."""

from whatloads.model import Owner, Part

SUMMARY = Part("[Summary of the chat, which the model writes]\n", Owner.CHAT, "", label="Summary of the chat")
