"""Trajectories and RL questions, in the layouts that trainers load."""
