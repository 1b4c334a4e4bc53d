@goal-6
Feature: Shell output
