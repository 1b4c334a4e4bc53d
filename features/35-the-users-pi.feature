@goal-35
Feature: The user's Pi
