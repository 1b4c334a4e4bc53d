@goal-7
Feature: Search results
