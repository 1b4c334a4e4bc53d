@goal-38
Feature: No watchers
