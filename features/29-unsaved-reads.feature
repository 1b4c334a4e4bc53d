@goal-29
Feature: Unsaved reads
