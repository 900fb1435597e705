"""Sends a byte to each NAME=FAMILY,TYPE,ADDRESS, and prints the names for which that worked.
A name that begins with "own" is bound first."""
import socket
import sys

for arg in sys.argv[1:]:
    name, spec = arg.split("=", 1)
    family, kind, address = spec.split(",", 2)
    family, kind = getattr(socket, family), getattr(socket, kind)
    address = address.replace("@", "\0") if family == socket.AF_UNIX else ("127.0.0.1", int(address))
    try:
        if name.startswith("own"):
            server = socket.socket(family, kind)
            server.bind(address)
            address = server.getsockname()
            if kind == socket.SOCK_STREAM:
                server.listen()
        client = socket.socket(family, kind)
        if kind == socket.SOCK_STREAM:
            client.connect(address)
        elif name.endswith("msg"):
            client.sendmsg([b"x"], [], 0, address)
        else:
            client.sendto(b"x", address)
        print(name)
    except OSError:
        pass

a, b = socket.socketpair()
a.sendmsg([b"pair"])
print(b.recv(4).decode())
