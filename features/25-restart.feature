@goal-25
Feature: Restart
