@goal-10
Feature: Folding changes nothing
