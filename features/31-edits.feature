@goal-31
Feature: Edits
