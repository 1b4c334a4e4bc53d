@goal-36
Feature: State for others
