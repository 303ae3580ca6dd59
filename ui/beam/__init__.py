"""The parts of the Beam search and Beam sizes pages."""
