@goal-1
Feature: Slash commands
