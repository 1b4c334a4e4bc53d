@goal-32
Feature: Ghost edits
