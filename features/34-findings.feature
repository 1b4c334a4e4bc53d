@goal-34
Feature: Findings
