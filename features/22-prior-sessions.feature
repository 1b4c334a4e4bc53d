@goal-22
Feature: Prior sessions
