"""A trace or a report in; a Plotly figure, or the data of a view in web/, out."""
