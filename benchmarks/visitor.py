"""A visitor without a browser, on Streamlit's protocol, so that only the server is timed."""

from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


class Visitor:
    def __init__(self, app, page="", **query):
        address = app.url.replace("http", "ws", 1) + "/_stcore/stream"
        self.socket = connect(address, subprotocols=["streamlit"], max_size=None, compression=None)
        self.page, self.query, self.box, self.cached = page, urlencode(query, True), None, set()
        self.fragment = ""

    def ask(self, sentence=None):
        """Open the page, or type into its first box and press Enter."""
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = self.page, self.query
        state.cached_message_hashes.extend(self.cached)
        if sentence:
            state.widget_states.widgets.add(id=self.box, string_value=sentence)
            state.fragment_id = self.fragment
        self.socket.send(request.SerializeToString())

    def go(self, page, **query):
        """Another view in the same tab, without waiting for the last."""
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = page, urlencode(query, True)
        state.is_history_navigation = True  # so that the query decides the view
        self.socket.send(request.SerializeToString())

    def answer(self):
        """All that the server sends until the page's script has ended."""
        received = []
        while True:
            received.append(self.socket.recv(timeout=400))
            message = ForwardMsg.FromString(received[-1])
            element = message.delta.new_element
            assert not element.HasField("exception"), element.exception.message
            if element.text_input.id and not (self.box or element.text_input.disabled):
                self.box, self.fragment = element.text_input.id, message.delta.fragment_id
            if message.metadata.cacheable:
                self.cached.add(message.hash)
            if message.WhichOneof("type") == "script_finished":
                return b"".join(received)
