@goal-20
Feature: Live sessions
