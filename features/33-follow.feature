@goal-33
Feature: Follow
