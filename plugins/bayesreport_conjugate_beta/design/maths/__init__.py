"""The mathematics of designs, by exact enumeration.

A *hit* is an outcome that moves the study's arm towards its goal: a success when a rate or a difference is
to be shown high, and otherwise a failure. Whatever the prior, more hits move a posterior the same way, so a
rule is a boundary: the hits needed, for each count of hits in the control. A study of one arm is treated as
one whose control has no trials.
"""
