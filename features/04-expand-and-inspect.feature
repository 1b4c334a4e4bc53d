@goal-4
Feature: Expand and inspect
