@goal-27
Feature: Missing sessions
