"""How often decisions are wrong, measured by blind random audits, and safe ways to do better."""
