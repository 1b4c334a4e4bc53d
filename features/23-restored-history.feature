@goal-23
Feature: Restored history
