@goal-11
Feature: Motions
