@goal-26
Feature: Descriptors
