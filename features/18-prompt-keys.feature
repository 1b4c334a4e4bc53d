@goal-18
Feature: Prompt keys
