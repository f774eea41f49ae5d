"""The working under the stage: equations with this beat’s numbers, as HTML."""
