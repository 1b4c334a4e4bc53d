@goal-12
Feature: Drawing is free
