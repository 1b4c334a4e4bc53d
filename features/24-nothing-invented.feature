@goal-24
Feature: Nothing invented
