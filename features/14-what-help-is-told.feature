@goal-14
Feature: What help is told
