@goal-21
Feature: Resume
