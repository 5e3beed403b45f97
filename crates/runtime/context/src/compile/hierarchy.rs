//! Whether the contexts form a hierarchy in which each can be reached.

use super::Compiler;
use crate::ContextId;
use crate::behavior::MAX_DEPTH;

/// The numbers below `count`, each after those that it needs; or a cycle, whose first and last
/// are the same.
pub fn in_order(
    count: usize,
    needs: impl Fn(usize) -> Vec<usize>,
) -> Result<Vec<usize>, Vec<usize>> {
    let needs: Vec<Vec<usize>> = (0..count).map(needs).collect();
    let (mut order, mut is_placed) = (Vec::new(), vec![false; count]);
    for root in 0..count {
        let mut path = vec![root];
        while let Some(&item) = path.last().filter(|_| !is_placed[root]) {
            match needs[item].iter().find(|&&needed| !is_placed[needed]) {
                Some(needed) if path.contains(needed) => {
                    let start = path.iter().skip_while(|item| *item != needed);
                    return Err(start.chain([needed]).copied().collect());
                }
                Some(&needed) => path.push(needed),
                None => {
                    is_placed[item] = true;
                    order.extend(path.pop());
                }
            }
        }
    }
    Ok(order)
}

impl Compiler<'_> {
    pub(super) fn check_hierarchy(&mut self) {
        let contexts = &self.behavior.contexts;
        let parents = |index: usize| {
            contexts[index].within.iter().map(|parent| parent.index()).collect::<Vec<_>>()
        };
        let order = match in_order(contexts.len(), parents) {
            Ok(order) => order,
            Err(cycle) => {
                let names: Vec<&str> =
                    cycle.iter().map(|&index| contexts[index].name.as_str()).collect();
                let cause =
                    format!("these contexts form a cycle: `{}`", names.join("` is within `"));
                return self.refuse(contexts[cycle[0]].line, cause);
            }
        };
        let mut depths = vec![0; contexts.len()];
        for index in order {
            depths[index] =
                1 + parents(index).into_iter().map(|parent| depths[parent]).max().unwrap_or(0);
        }
        if let Some(index) = depths.iter().position(|&depth| depth > MAX_DEPTH) {
            return self
                .refuse(contexts[index].line, format!("contexts nest at most {MAX_DEPTH} deep"));
        }
        for id in (0..contexts.len() as u16).map(ContextId) {
            let within = self.behavior.context(id).within.clone();
            self.behavior.major.extend(within.is_empty().then_some(id));
            within
                .iter()
                .for_each(|parent| self.behavior.contexts[parent.index()].children.push(id));
        }
        let behavior = &mut self.behavior;
        match behavior.major.iter().find(|&&id| !behavior.context(id).is_reactive()) {
            Some(&start) => behavior.start = start,
            None => {
                let problem =
                    self.problem(self.behavior.contexts[0].line, "there is no context to start in");
                return self.problems.push(problem.hint(
                    "play starts in the first one without `within`, `sentinel`, `until` or `hold`",
                ));
            }
        }
        self.check_transitions();
        if self.problems.is_empty() {
            self.check_reach();
        }
    }

    /// Whether one of `ancestors` is active whenever `id` is. `known` keeps the answers so far.
    fn always_encloses(
        &self,
        ancestors: &[ContextId],
        id: ContextId,
        known: &mut [Option<bool>],
    ) -> bool {
        if let Some(answer) = known[id.index()] {
            return answer;
        }
        let within = &self.behavior.context(id).within;
        let answer = ancestors.contains(&id)
            || !within.is_empty()
                && within.iter().all(|&parent| self.always_encloses(ancestors, parent, known));
        *known[id.index()].insert(answer)
    }

    fn check_transitions(&mut self) {
        let mut problems = Vec::new();
        for (from, context) in (0..).map(ContextId).zip(&self.behavior.contexts) {
            for (to, rule) in &context.transitions {
                let target = self.behavior.context(*to);
                let known = &mut vec![None; self.behavior.contexts.len()];
                let cause = if *to == from {
                    format!("a transition from `{}` leads to itself", context.name)
                } else if !target.within.is_empty()
                    && !self.always_encloses(&target.within, from, known)
                {
                    format!(
                        "`{}` cannot lead to `{}`, which is within a context that may not be active",
                        context.name, target.name
                    )
                } else {
                    continue;
                };
                problems.push(self.problem(rule.when.line, cause));
            }
        }
        self.problems.extend(problems);
    }

    fn check_reach(&mut self) {
        let behavior = &self.behavior;
        let can_hold = |rule: &crate::behavior::Rule| !rule.when.expr.is_always_false();
        let is_watched =
            |&id: &ContextId| behavior.context(id).sentinel.as_ref().is_some_and(can_hold);
        let watched =
            |siblings: &[ContextId]| Vec::from_iter(siblings.iter().copied().filter(is_watched));
        let mut is_reached = vec![false; behavior.contexts.len()];
        let mut pending = [watched(&behavior.major), vec![behavior.start]].concat();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_reached[id.index()], true) {
                let context = behavior.context(id);
                pending.extend(watched(&context.children));
                let possible = context.transitions.iter().filter(|(_, rule)| can_hold(rule));
                pending.extend(possible.map(|&(to, _)| to));
            }
        }
        let start = behavior.context(behavior.start).name;
        for (context, _) in
            behavior.contexts.iter().zip(&is_reached).filter(|(_, is_reached)| !**is_reached)
        {
            let has_parent = context.within.is_empty()
                || context.within.iter().any(|parent| is_reached[parent.index()]);
            let cause = if has_parent {
                "no sentinel or transition that can hold leads to it"
            } else {
                "neither can any context that it is within"
            };
            let problem = self
                .problem(context.line, format!("`{}` cannot be reached: {cause}", context.name));
            self.problems.push(problem.hint(format!("play starts in `{start}`")));
        }
    }
}
