"""The corpus catalogue, our samples and our Khasi labels. Installed as `parsing_data`."""
