"""The agents that take requests, and all that they declare."""

from graphs.agents import faq, order, payment, shipping
from graphs.understanding.declarations import Catalogue

AGENTS = (order.AGENT, shipping.AGENT, payment.AGENT, faq.AGENT)
CATALOGUE = Catalogue(declared for agent in AGENTS for declared in agent.handlers)
