@goal-28
Feature: Selections
