@goal-19
Feature: Pending messages
