"""The agents that the field publishes (SP, PBT, MEP and their kin), read and run in numpy."""
