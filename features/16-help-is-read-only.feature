@goal-16
Feature: Help cannot change anything
