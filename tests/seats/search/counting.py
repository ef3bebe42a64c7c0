"""A searching bot with no kernels, whose choice depends on how much it has searched."""

from seats.search.searcher import Searcher


class Counting(Searcher):
    RATE = 10_000
    UNIT = "places"

    def prepare(self):
        self.views, self.searched = [], []

    def weigh(self, view, budget):
        while budget.step(lambda thread, quota: quota):
            pass
        self.views.append(view)
        self.searched.append(budget.spent)
        first = budget.spent % len(view.legal)
        order = view.legal[first:] + view.legal[:first]
        return {action: -place for place, action in enumerate(order)}
