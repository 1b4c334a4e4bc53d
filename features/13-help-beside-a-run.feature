@goal-13
Feature: Help beside a run
