"""The rules behind the steps: each module recognises one thing that typesetters do."""
