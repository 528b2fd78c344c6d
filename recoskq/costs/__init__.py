"""Costs: what makes one group better than another. A cost owns its price, its bound and its search radius."""
