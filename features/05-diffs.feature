@goal-5
Feature: Diffs
