@goal-8
Feature: Reads
