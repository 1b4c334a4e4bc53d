@goal-30
Feature: Editor tools
