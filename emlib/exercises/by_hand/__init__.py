"""Problems to work with a pen: `emlib.practice`."""
