@goal-37
Feature: The user's editor
