@goal-15
Feature: The right docs
